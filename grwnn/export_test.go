package grwnn

// CheckpointEvery lets tests ask for a checkpoint after each epoch.
var CheckpointEvery = &checkpointEvery
