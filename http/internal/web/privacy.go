package web

// Privacy is what the privacy page says beyond the rest of Config.
type Privacy struct {
	// Contact says who runs the server, and how to reach them.
	Contact string
	// RetentionDays is how long a finished match keeps its texts, and 0 is for ever.
	RetentionDays int
	// BackupDays is how long a scheduled backup is kept, and 0 means that there are none.
	BackupDays int
}
