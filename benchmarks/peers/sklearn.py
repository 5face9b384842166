"""Clusters and components, with scikit-learn."""

import cv2
import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, PCA

from benchmarks.peers.arrays import means_by, save, stretched, thumbnails
from benchmarks.peers.methods import pictures, stack
from benchmarks.peers.task import Task


def clusters(task: Task) -> None:
    images = list(task.each(cv2.imread))
    save(
        task, *means_by(images, KMeans(6, random_state=0).fit_predict(thumbnails(images))).values()
    )


def eigen(task: Task) -> None:
    found = PCA(6, copy=False, random_state=0).fit(stack(task)).components_
    save(task, *map(stretched, pictures(found, task)))


def nmf(task: Task) -> None:
    """Fitted on every eighth pixel each way, and then solved for them all."""
    rows = stack(task)
    few = pictures(rows, task)[:, ::8, ::8].reshape(len(rows), -1)
    amounts = NMF(6, init="nndsvda", random_state=0).fit_transform(few)
    save(task, *map(stretched, pictures(np.maximum(np.linalg.pinv(amounts) @ rows, 0), task)))
