//go:build unix

package ingest

import "golang.org/x/sys/unix"

func freeSpace(folder string) (uint64, error) {
	var volume unix.Statfs_t
	err := unix.Statfs(folder, &volume)
	return uint64(volume.Bavail) * uint64(volume.Bsize), err
}

func sameVolume(a, b string) bool {
	var first, second unix.Stat_t
	return unix.Stat(a, &first) == nil && unix.Stat(b, &second) == nil && first.Dev == second.Dev
}
