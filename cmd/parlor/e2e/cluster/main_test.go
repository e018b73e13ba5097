// These tests run a server with edges and a real NATS server.
package cluster_test

import (
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

type obj = apptest.Obj

func TestMain(m *testing.M) { apptest.Main(m, browser.Stop) }
