package main

import (
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestTheLogLevelCanBeRaised(t *testing.T) {
	t.Parallel()
	p := apptest.PrepareProcess(t, t.TempDir())
	p.Env = append(p.Env, "PARLOR_LOG_LEVEL=Warning")
	p.Start()
	p.Get("/healthz", "", "X-Forwarded-For", "192.0.2.1").OK()
	p.Stop()
	if logs := p.Logs.String(); strings.Contains(logs, "level=INFO") || !strings.Contains(logs, "level=WARN") {
		t.Errorf("want warnings alone:\n%s", logs)
	}
}
