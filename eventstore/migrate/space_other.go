//go:build !linux && !darwin && !freebsd

package migrate

// freeSpace leaves a full disk to be noticed by the write that fails.
func freeSpace(string) (bytes int64, known bool) { return 0, false }
