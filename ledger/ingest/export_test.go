package ingest

// CheckpointOften makes every pack its own transaction.
func CheckpointOften() { checkpointEvery = 1 }
