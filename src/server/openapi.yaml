# Served as /v1/openapi.json. tests/server/server_test.c holds it to the router.
openapi: 3.0.3
info:
  title: berth
  version: set by the server
  description: >-
    The queue and the events of a simulated Kubernetes fleet. A 2xx reply means that the command and
    all that followed from it are on disk; a refused request changes nothing. Times are seconds of
    virtual time. The Kubernetes API, under /api and /apis, describes itself.
security:
- {}
- token: []
paths:
  /v1/objects:
    post:
      operationId: applyObjects
      summary: Create or replace objects, all or none.
      requestBody:
        required: true
        content:
          application/yaml: {schema: {type: string, description: A stream of manifests.}}
          application/json: {schema: {type: object, description: A manifest or a List.}}
      responses: &done
        "200": {$ref: "#/components/responses/Done"}
        default: &refusal {$ref: "#/components/responses/Refusal"}
  /v1/commands:
    post:
      operationId: executeCommands
      summary: Carry out one command, or a list of them, all or none.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
              - $ref: "#/components/schemas/Command"
              - {type: array, items: {$ref: "#/components/schemas/Command"}}
      responses: *done
  /v1/bindings:
    get:
      operationId: listBindings
      summary: List bindings in queue order.
      parameters:
      - name: state
        in: query
        explode: false
        schema: {type: array, items: {$ref: "#/components/schemas/BindingState"}}
      - {name: namespace, in: query, schema: {type: string}}
      - {name: limit, in: query, description: 0 is no limit., schema: {type: integer, minimum: 0}}
      - {name: continue, in: query, description: From the page before., schema: {type: string}}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items, seq, continue, time]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Binding"}}
                  seq: {type: integer, description: The last event that the page reflects.}
                  continue: {type: string, description: Empty on the last page.}
                  time: {type: number}
        default: *refusal
  /v1/bindings/{namespace}/{name}:
    parameters: &naming
    - &namespace {$ref: "#/components/parameters/namespace"}
    - &name {$ref: "#/components/parameters/name"}
    - &cluster {$ref: "#/components/parameters/cluster"}
    get:
      operationId: getBinding
      summary: One binding.
      responses: &binding
        "200": {$ref: "#/components/responses/Binding"}
        default: *refusal
  /v1/bindings/{namespace}/{name}/explain:
    parameters: *naming
    get:
      operationId: explainBinding
      summary: Why a binding is where it is, as things stand.
      responses:
        "200":
          description: As `berth explain -o json`.
          content: &any {application/json: {schema: {type: object}}}
        default: *refusal
  /v1/bindings/{namespace}/{name}/release:
    parameters: *naming
    post:
      operationId: releaseBinding
      summary: Lift the suspension, if there is one.
      responses: *binding
  /v1/bindings/{namespace}/{name}/suspend:
    parameters: *naming
    post:
      operationId: suspendBinding
      summary: Hold a binding that has neither chosen nor reserved clusters.
      responses: *binding
  /v1/bindings/{namespace}/{name}/finish:
    parameters: *naming
    post:
      operationId: finishBinding
      summary: Let its pods succeed now.
      responses: *binding
  /v1/bindings/{namespace}/{name}/ungate:
    parameters: *naming
    post:
      operationId: ungateBinding
      summary: Remove one scheduling gate or, with none named, all.
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: false, properties: {gate: {type: string}}}
      responses: *binding
  /v1/bindings/{namespace}/{name}/checks/{check}:
    parameters:
    - *namespace
    - *name
    - *cluster
    - {name: check, in: path, required: true, schema: {type: string}}
    put:
      operationId: answerCheck
      summary: Answer an admission check of a binding that is reserved or started.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [state]
              properties:
                state: {type: string, enum: [Ready, Retry, Rejected, PreemptionRequired]}
                message: {type: string}
                attempt: {type: integer, description: The answer is refused if this is an old one.}
      responses: *binding
  /v1/events:
    get:
      operationId: listEvents
      summary: The events after a number, as a page or, if Accept asks for it, as a stream.
      parameters:
      - name: after
        in: query
        description: By default, events begin at the oldest that is kept.
        schema: {type: integer, minimum: 0}
      - name: type
        in: query
        explode: false
        schema: {type: array, items: {$ref: "#/components/schemas/EventType"}}
      - name: limit
        in: query
        description: A page holds at most 100,000. A stream ends after this many.
        schema: {type: integer, minimum: 0}
      - name: wait
        in: query
        description: How long to wait for a first event, such as 30s; at most 5m.
        schema: {type: string}
      - {name: Last-Event-ID, in: header, description: Overrides `after`., schema: {type: integer}}
      responses:
        "200":
          description: Events in order, with no gap and no repeat.
          content:
            application/json:
              schema:
                type: object
                required: [items, seq]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Event"}}
                  seq: {type: integer, description: The `after` of the next request.}
            text/event-stream:
              schema: {type: string, description: "Each has its seq as `id`, and its JSON as `data`."}
        default: *refusal
  /v1/state:
    get:
      operationId: getState
      summary: The whole fleet.
      parameters:
      - {name: summary, in: query, description: Leave out bindings and pods., schema: {type: boolean}}
      responses:
        "200": {description: As `berth run -o json`., content: *any}
        default: *refusal
  /v1/overview:
    get:
      operationId: getOverview
      summary: The clock, and the use of members and nodes, as the dashboard shows them.
      parameters:
      - name: seen
        in: query
        description: If this is still the last `seq`, the reply has no name, result or usage.
        schema: {type: integer, minimum: 0}
      responses:
        "200":
          description: The present.
          content:
            application/json:
              schema:
                type: object
                required: [time, nextTime, speed, firstSeq, seq]
                properties:
                  time: {type: number}
                  nextTime: {type: number, nullable: true, description: Of the next timer.}
                  speed: {type: number, description: Against the wall's clock; 0 is manual.}
                  firstSeq: {type: integer, description: The oldest event that is kept.}
                  seq: {type: integer}
                  name: {type: string, description: Of the Scenario.}
                  result: {type: object, description: As `berth run --summary -o json`.}
                  usage: {$ref: "#/components/schemas/Usage"}
        default: *refusal
  /v1/scenario:
    get:
      operationId: getScenario
      summary: All that has happened, as a file that `berth run` replays.
      responses:
        "200": {description: A List of the seed's objects and a Scenario., content: *any}
        default: *refusal
  /v1/openapi.json:
    get:
      operationId: getDescription
      summary: This description.
      responses:
        "200": {description: OpenAPI 3., content: *any}
  /healthz:
    get:
      operationId: getHealth
      summary: Whether the server answers.
      security: []
      responses:
        "200": {description: It does., content: &text {text/plain: {schema: {type: string}}}}
  /readyz:
    get:
      operationId: getReadiness
      summary: Whether the server can take writes.
      security: []
      responses:
        "200": {description: It can., content: *text}
        default: *refusal
  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus.
      responses:
        "200": {description: The text exposition format., content: *text}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    namespace: {name: namespace, in: path, required: true, schema: {type: string}}
    name: {name: name, in: path, required: true, schema: {type: string}, example: train-job}
    cluster:
      name: cluster
      in: query
      description: The member, where several have a binding of this name.
      schema: {type: string}
  responses:
    Binding:
      description: The binding, once the fleet has settled.
      content: {application/json: {schema: {$ref: "#/components/schemas/Binding"}}}
    Done:
      description: It is done, and on disk.
      headers:
        Warning: {description: One for each thing that is not simulated., schema: {type: string}}
      content:
        application/json:
          schema:
            type: object
            required: [time, seq, nextTime, applied]
            properties:
              time: {type: number}
              seq: {type: integer, description: The last event so far.}
              nextTime: {type: number, nullable: true, description: When something is next due.}
              applied:
                type: array
                items:
                  type: object
                  properties:
                    kind: {type: string}
                    namespace: {type: string, nullable: true}
                    name: {type: string}
    Refusal:
      description: >-
        400 malformed, 401 no token, 403 foreign Host or Origin, 404 not found, 405 wrong method, 409
        wrong state, 410 no longer kept, 413 too large, 422 invalid, 500 outcome unknown, 503 not
        ready, 507 out of disk or memory.
      content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
  schemas:
    BindingState:
      type: string
      enum: [Unmatched, Suspended, Gated, Pending, Admitting, Paused, Scheduled, Running, Finished,
             Rejected, Failed]
    EventType:
      type: string
      enum: [BindingChanged, BindingDeleted, CheckChanged, Preempted, PodChanged, PodDeleted,
             ClusterChanged, NodeChanged, ObjectChanged, ObjectDeleted]
    Usage:
      type: object
      description: Requests in percent of what is allocatable, since the server started.
      properties:
        since: {type: number}
        members:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              use: &use
                type: object
                description: By resource, the level now, its mean and its peak.
                additionalProperties: &numbers {type: array, items: {type: number}}
              curves:
                type: object
                description: By resource, a time and a level for each step, in turn.
                additionalProperties: *numbers
              nodes:
                type: array
                maxItems: 10000
                items:
                  type: object
                  properties:
                    name: {type: string}
                    condition: {type: string, enum: [down, cordoned]}
                    use: *use
    Binding:
      type: object
      required: [name, state]
      properties:
        name: {type: string, example: default/train-job}
        cluster: {type: string, nullable: true, description: The member that it belongs to.}
        state: {$ref: "#/components/schemas/BindingState"}
        message: {type: string}
        priority: {type: integer}
        policy: {type: string, nullable: true}
        replicas: {type: integer, description: The sum of its pod sets' counts.}
        podSets:
          type: array
          items:
            type: object
            required: [name, count, requests, flavors]
            properties:
              name: {type: string, example: main}
              count: {type: integer, description: What it asks for or was admitted with.}
              requests:
                type: object
                description: Of one pod. The cpu is in cores, and memory is in bytes.
                additionalProperties: {type: number}
              flavors: &flavors {type: object, additionalProperties: {type: string}}
              flavorsByGroup:
                type: array
                description: >-
                  Only where the admitted groups of a LeaderWorkerSet differ in their flavors.
                  `flavors` are then those of the first.
                items:
                  type: object
                  required: [groups, flavors]
                  properties:
                    groups: {type: integer}
                    flavors: *flavors
        progress:
          type: object
          description: >-
            Seconds of work of a gang, or of the pod that is furthest behind in a workload with
            checkpoints. Other bindings, and those that have ended, lack it.
          properties:
            done: {type: number}
            total: {type: number, nullable: true}
            checkpoint: {type: number, description: What it would go on from.}
            checkpointEvery: {type: number, nullable: true}
        activePods: {type: integer, description: Its pods that run or wait.}
        readyPods: {type: integer}
        clusters: &replicas {type: object, additionalProperties: {type: integer}}
        gates: {type: array, items: {type: string}}
        checks: {type: object, additionalProperties: {type: string}}
        attempt: {type: integer}
        flavors: *flavors
        victims: {type: array, items: {type: string}}
        evictions: {type: integer}
        arrivedAt: {type: number}
        startedAt: {type: number, nullable: true}
        finishedAt: {type: number, nullable: true}
    Event:
      type: object
      required: [seq, at, type]
      description: The other fields depend on the type.
      properties:
        seq: {type: integer}
        at: {type: number}
        type: {$ref: "#/components/schemas/EventType"}
        binding: {type: string}
        pod: {type: string}
        cluster: {type: string, nullable: true}
        node: {type: string, nullable: true}
        state: {type: string}
        clusters: *replicas
        message: {type: string}
        check: {type: string}
        attempt: {type: integer}
        by: {type: string, nullable: true}
        preemptor: &subject
          type: object
          description: A binding, with the member that it belongs to, if any.
          properties: {binding: {type: string}, cluster: {type: string}}
        owner: *subject
    Command:
      type: object
      description: One command, and beside it `cluster` where a name is ambiguous.
      example: {release: default/train-job}
      properties:
        apply: {description: A manifest or a list of them.}
        patch: {type: object, properties: {target: {type: string}, merge: {type: object}}}
        delete: &target {type: string, description: kind/name or kind/namespace/name}
        suspend: &bindingName {type: string, description: namespace/name}
        release: *bindingName
        ungate: {type: object, properties: {binding: *bindingName, gate: {type: string}}}
        check:
          type: object
          properties:
            binding: *bindingName
            name: {type: string}
            state: {type: string}
            message: {type: string}
            attempt: {type: integer}
        finish: *bindingName
        fail: *target
        outOfService: {type: boolean, description: "Beside the failure of a node: Kubernetes is told at once."}
        eviction: {type: boolean, description: "Beside the deletion of a pod: it gets the condition DisruptionTarget."}
        recover: *target
        rebalance: *bindingName
        drain: *target
        batch: {type: array, items: {$ref: "#/components/schemas/Command"}}
        advance: {type: string, description: "A duration, or `next`; for the manual clock."}
        expect: {type: object, description: Refused with 409 unless it holds.}
        cluster: {type: string}
    Status:
      type: object
      required: [kind, message, reason, code]
      properties:
        kind: {type: string, enum: [Status]}
        apiVersion: {type: string}
        metadata: {type: object}
        status: {type: string}
        message: {type: string}
        reason: {type: string}
        code: {type: integer}
