package config

import "time"

// Installation is what the operator's desk shows of the server itself.
type Installation struct {
	Version string `json:"version" jsonschema:"required"`
	Disk    Disk   `json:"disk" jsonschema:"required"`
	Backup  Backup `json:"backup" jsonschema:"required"`
}

// Disk is the one that has the data folder.
type Disk struct {
	LogBytes  int64  `json:"logBytes" jsonschema:"required" doc:"The size of the log, with its write-ahead log"`
	FreeBytes *int64 `json:"freeBytes,omitempty" doc:"Left out where the system does not say"`
}

// Backup is how the scheduled backups are going.
type Backup struct {
	Scheduled bool      `json:"scheduled" jsonschema:"required"`
	Latest    time.Time `json:"latest,omitzero" doc:"When the latest good one began"`
	Failing   bool      `json:"failing,omitempty" doc:"The last try failed"`
}
