# Splits one raftsim job over eight pods. When it completes, run `raftsim merge shard-*.json` on the volume.
# It needs an image of your own with raftsim and a shell in it, and a ReadWriteMany claim called raftsim-shards.
# The shards go to a volume because the kubelet rotates long logs.
apiVersion: batch/v1
kind: Job
metadata:
  name: raftsim
spec:
  completionMode: Indexed
  completions: 8 # The same number as after the slash below.
  parallelism: 8
  backoffLimit: 8
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: shard
          image: raftsim:0.1.0
          workingDir: /shards
          command: [sh, -ec]
          args:
            - |
              raftsim compare two-master-loss --seeds 100000 --jobs 1 \
                --shard "$JOB_COMPLETION_INDEX/8" > "$HOSTNAME.$JOB_COMPLETION_INDEX.part"
              mv "$HOSTNAME.$JOB_COMPLETION_INDEX.part" "shard-$JOB_COMPLETION_INDEX.json"
          resources:
            requests: {cpu: "1", memory: 256Mi}
            limits: {memory: 512Mi}
          volumeMounts:
            - {name: shards, mountPath: /shards}
      volumes:
        - name: shards
          persistentVolumeClaim: {claimName: raftsim-shards}
