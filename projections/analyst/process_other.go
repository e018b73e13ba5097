//go:build !linux

package analyst

import (
	"errors"
	"os"
)

var programAtStart, errProgramAtStart = statProgram()

func statProgram() (os.FileInfo, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.Stat(path)
}

// ownProgram names the running program. It fails if the file has been
// replaced, because another version might run its main instead of the query.
func ownProgram() (string, error) {
	now, err := statProgram()
	if err := errors.Join(errProgramAtStart, err); err != nil {
		return "", err
	}
	if now.Size() != programAtStart.Size() || !now.ModTime().Equal(programAtStart.ModTime()) {
		return "", errors.New("the program's file has been replaced; restart the server")
	}
	return os.Executable()
}

// setHardMemoryLimit does nothing here: watchMemory's checks are the only bound.
func setHardMemoryLimit(uint64) error { return nil }
