# Merge this into Argo CD's own ConfigMap:
#   kubectl -n argocd patch configmap argocd-cm --patch-file argocd-cm.yaml
data:
  resource.customizations: |
    lakeferry.dev/*:
      health.lua: |
        local status = obj.status or {}
        if status.observedGeneration ~= obj.metadata.generation then
          return {status = "Progressing", message = "The operator has not seen this spec yet"}
        end
        local conditions = {}
        for _, condition in ipairs(status.conditions or {}) do
          conditions[condition.type] = condition
        end
        local function is(type, value)
          return conditions[type] ~= nil and conditions[type].status == value
        end
        local message = (conditions.Ready or {}).message
        local isRetrying = ((status.activeRun or {}).attempt or 1) > 1 and status.lastRun.reason == "RunFailed"
        if obj.spec.suspend then
          -- The status Suspended would block later waves.
          return {status = "Healthy", message = "Suspended: spec.suspend is true"}
        elseif is("Stalled", "True") or (status.phase == "Failed" and is("Ready", "False")) then
          return {status = "Degraded", message = message}
        elseif isRetrying then
          return {status = "Degraded", message = status.lastRun.message}
        elseif (status.pendingRun or {}).reason == "DependencyFailed" then
          return {status = "Degraded", message = message}
        elseif is("Reachable", "False") then
          return {status = "Degraded", message = conditions.Reachable.message}
        elseif is("Reconciling", "True") then
          return {status = "Progressing", message = message}
        elseif is("Fresh", "False") then
          return {status = "Degraded", message = conditions.Fresh.message}
        end
        -- This includes a Sync that waits for its schedule, which must not block later waves.
        return {status = "Healthy", message = message}
  resource.customizations.actions.lakeferry.dev_Sync: |
    discovery.lua: |
      local suspended = obj.spec.suspend == true
      return {
        run = {disabled = suspended},
        suspend = {disabled = suspended},
        resume = {disabled = not suspended},
      }
    definitions:
      - name: run
        action.lua: |
          local os = require("os")
          obj.metadata.annotations = obj.metadata.annotations or {}
          obj.metadata.annotations["lakeferry.dev/run"] = os.date("!%Y-%m-%dT%XZ")
          return obj
      - name: suspend
        action.lua: |
          obj.spec.suspend = true
          return obj
      - name: resume
        action.lua: |
          obj.spec.suspend = nil
          return obj
