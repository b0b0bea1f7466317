apiVersion: v2
name: lakeferry
description: An operator that moves data into and out of Azure storage, each row exactly once
type: application
version: 0.1.0
appVersion: 0.1.0
# Jobs need podFailurePolicy, and a Failed condition that comes only after their pods have ended.
kubeVersion: ">=1.31.0-0"
