"""Clusters and components, with scikit-learn."""

import cv2
import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, PCA

from benchmarks.peers.arrays import means_by, save, stretched, thumbnails
from benchmarks.peers.components import mixed, sampled
from benchmarks.peers.task import Task


def clusters(task: Task) -> None:
    images = list(task.each(cv2.imread))
    save(
        task, *means_by(images, KMeans(6, random_state=0).fit_predict(thumbnails(images))).values()
    )


def eigen(task: Task) -> None:
    images = list(task.each(cv2.imread))
    amounts = PCA(6, random_state=0).fit_transform(sampled(images))
    save(task, *map(stretched, mixed(amounts.T, images)))


def nmf(task: Task) -> None:
    images = list(task.each(cv2.imread))
    amounts = NMF(6, init="nndsvda", random_state=0).fit_transform(sampled(images))
    save(task, *map(stretched, mixed(np.linalg.pinv(amounts), images).clip(0)))
