//go:build linux || darwin || freebsd

package eventstore

import "syscall"

// FreeSpace is what this user may still write to the disk that has a folder.
func FreeSpace(dir string) (bytes int64, known bool) {
	var disk syscall.Statfs_t
	if syscall.Statfs(dir, &disk) != nil || disk.Blocks == 0 {
		return 0, false
	}
	return int64(disk.Bavail) * int64(disk.Bsize), true //nolint:gosec,unconvert // The types differ between systems, and no disk is that large.
}
