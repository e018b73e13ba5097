package analyst

import (
	"errors"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
)

// memoryUsed is what the process has resident, in bytes. Neither the standard
// library nor x/sys has a typed call for that on Windows.
func memoryUsed() (uint64, error) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{ReportErrors: true}))
	families, err := registry.Gather()
	for _, family := range families {
		if family.GetName() == "process_resident_memory_bytes" {
			return uint64(family.GetMetric()[0].GetGauge().GetValue()), nil
		}
	}
	return 0, errors.Join(errors.New("cannot measure the process's memory"), err)
}
