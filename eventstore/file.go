package eventstore

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// RemoveFiles deletes, in order, those of a SQLite database's files that exist. The suffix "" is the database itself.
func RemoveFiles(path string, suffixes ...string) error {
	for _, suffix := range suffixes {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

// SyncFile makes a file's content survive a power cut.
func SyncFile(path string) error { return syncPath(path, os.O_RDWR) }

// SyncFolder makes the names in a folder survive a power cut, and its own name too if its path is absolute.
func SyncFolder(folder string) error {
	if runtime.GOOS == "windows" { // It cannot sync a folder.
		return nil
	}
	// Sync the parent too, or a crash could lose a folder that was just made. Ignore
	// failure: an existing folder may have a parent that we cannot read.
	_ = syncPath(filepath.Dir(folder), os.O_RDONLY)
	return syncPath(folder, os.O_RDONLY)
}

func syncPath(path string, mode int) error {
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
