package main

import "os"

// peakMemory is 0: Windows does not report it for a process that has ended.
func peakMemory(*os.ProcessState) int64 { return 0 }
