"""Small manifests of the operators' kinds."""

import harness

QUEUED = {"kueue.x-k8s.io/queue-name": "team"}
TEN_MINUTES = {"berth.sim/run-for": "10m"}


def template(image="app", cpu=1, name="main", **labels):
    container = {"name": name, "image": image, "resources": {"requests": {"cpu": str(cpu)}}}
    return {"metadata": {"labels": labels}, "spec": {"containers": [container]}}


def thing(api_version, kind, spec, name="x", **meta):
    metadata = {"name": name, **meta}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}


def gang(api_version, kind, spec, **meta):
    return thing(api_version, kind, spec, annotations=TEN_MINUTES, **meta)


def job_set(**meta):
    def jobs(name, replicas, parallelism):
        pods = template(name, role=name)
        pods["spec"]["restartPolicy"] = "Never"
        job = {"parallelism": parallelism, "completions": parallelism, "template": pods}
        return {"name": name, "replicas": replicas, "template": {"spec": job}}

    spec = {"replicatedJobs": [jobs("driver", 1, 1), jobs("workers", 2, 2)]}
    return gang("jobset.x-k8s.io/v1alpha2", "JobSet", spec, **meta)


def kubeflow(kind, key, container, roles, version="v1", **meta):
    specs = {role: {"replicas": count, "template": template(name=container)}
             for role, count in roles.items()}
    return gang(f"kubeflow.org/{version}", kind, {key: specs}, **meta)


def pytorch_job(**meta):
    return kubeflow("PyTorchJob", "pytorchReplicaSpecs", "pytorch", {"Master": 1, "Worker": 2},
                    **meta)


RAY = {"headGroupSpec": {"template": template()},
       "workerGroupSpecs": [{"groupName": "small", "replicas": 2, "template": template(cpu=2)}]}
VOLCANO = {"minAvailable": 2, "tasks": [{"name": "ps", "replicas": 1, "template": template()},
                                        {"name": "w", "replicas": 2, "template": template()}]}
SPARK = {"type": "Scala", "mode": "cluster", "image": "spark", "sparkVersion": "4.0.0",
         "mainApplicationFile": "local:///a.jar", "driver": {"cores": 1, "memory": "512m"},
         "executor": {"instances": 2, "cores": 1, "memory": "512m"}}
WRAPPED = {"components": [{"template": harness.job("inner", {"cpu": 1}, 2)}]}
REPLICATED = {"replicas": 2, "selector": {"matchLabels": {"app": "x"}},
              "template": template(app="x")}
GROUPS = {"replicas": 2, "leaderWorkerTemplate": {"size": 2, "workerTemplate": template()}}
RENDERS = thing("berth.sim/v1", "WorkloadKind", {
    "group": "example.com", "kind": "Render", "gang": True,
    "podSets": [{"name": "frames", "template": "spec.pod", "count": "spec.count"}]}, "renders")


def queue(cpu):
    kueue = "kueue.x-k8s.io/v1beta2"
    flavors = [{"name": "any", "resources": [{"name": "cpu", "nominalQuota": cpu}]}]
    quota = {"namespaceSelector": {},
             "resourceGroups": [{"coveredResources": ["cpu"], "flavors": flavors}]}
    return [thing(kueue, "ResourceFlavor", {}, "any"), thing(kueue, "ClusterQueue", quota, "all"),
            thing(kueue, "LocalQueue", {"clusterQueue": "all"}, "team")]
