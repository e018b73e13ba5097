package config

import "time"

// Installation is what the operator's desk shows of the server itself.
type Installation struct {
	Version string `json:"version" jsonschema:"required"`
	Disk    Disk   `json:"disk" jsonschema:"required"`
	Backup  Backup `json:"backup" jsonschema:"required"`
	Cluster []Node `json:"cluster,omitempty" doc:"The nodes, if the server is a cluster. The version, the disk and the backup are then the leader's."`
}

// Node is one of a cluster, as the leader sees it.
type Node struct {
	Addr    string `json:"addr" jsonschema:"required"`
	Version string `json:"version,omitempty"`
	Up      bool   `json:"up" jsonschema:"required"`
	Leader  bool   `json:"leader" jsonschema:"required"`
	Lag     int64  `json:"lag" jsonschema:"required" doc:"The commits that its log lacked when it was last heard"`
	Streams int    `json:"streams" jsonschema:"required" doc:"The pages that follow a game there"`
	Problem string `json:"problem,omitempty" doc:"Why it is refused, or which of its flags differ"`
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
