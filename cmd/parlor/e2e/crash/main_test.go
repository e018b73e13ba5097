// These tests kill the real program, fill its disk and damage its files.
package crash_test

import (
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

type obj = apptest.Obj

func TestMain(m *testing.M) { apptest.Main(m) }
