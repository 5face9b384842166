"""What is kept on disk: the cache, which may be deleted, and a show's data folder."""
