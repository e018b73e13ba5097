// These tests sign in at providers of their own, on loopback.
package signin_test

import (
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

type obj = apptest.Obj

func TestMain(m *testing.M) { apptest.Main(m, browser.Stop) }
