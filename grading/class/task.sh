#!/bin/sh
# task.sh PROGRAM FOLDER TASKS TIMEOUT: one task of the job array that `warplab grade --slurm` submits.
exec "$1" marker "$2" --task "$SLURM_ARRAY_TASK_ID" --tasks "$3" --timeout "$4"
