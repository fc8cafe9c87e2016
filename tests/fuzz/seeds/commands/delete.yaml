{delete: clusters.example.com/a}
