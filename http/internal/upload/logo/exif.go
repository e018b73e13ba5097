package logo

import (
	"bytes"
	"encoding/binary"
)

const exifPrefix = "Exif\x00\x00"

// orientationOf reads a PNG's, a JPEG's or a WebP's orientation.
func orientationOf(file []byte) orientation {
	const (
		orientationTag = 0x0112
		entryBytes     = 12
	)
	tiff := bytes.TrimPrefix(exifOf(file), []byte(exifPrefix))
	if len(tiff) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	start := uint64(order.Uint32(tiff[4:]))
	if start+2 > uint64(len(tiff)) {
		return 0
	}
	entries := tiff[start+2:]
	for range min(int(order.Uint16(tiff[start:])), len(entries)/entryBytes) {
		if order.Uint16(entries) == orientationTag {
			return orientation(order.Uint16(entries[8:]))
		}
		entries = entries[entryBytes:]
	}
	return 0
}

func exifOf(file []byte) []byte {
	switch {
	case len(file) < riffHeaderBytes:
		return nil
	case bytes.HasPrefix(file, []byte("\x89PNG")):
		return exifOfPNG(file[8:])
	case bytes.HasPrefix(file, []byte("\xff\xd8")):
		return exifOfJPEG(file[2:])
	}
	for name, content := range riffChunks(file[riffHeaderBytes:]) {
		if name == "EXIF" {
			return content
		}
	}
	return nil
}

// exifOfPNG walks chunks, each of which is its size, its name, its content and a checksum.
func exifOfPNG(chunks []byte) []byte {
	const framing = 12
	for len(chunks) >= framing {
		size := uint64(binary.BigEndian.Uint32(chunks))
		if framing+size > uint64(len(chunks)) {
			break
		}
		if string(chunks[4:8]) == "eXIf" {
			return chunks[8 : 8+size]
		}
		chunks = chunks[framing+size:]
	}
	return nil
}

// exifOfJPEG walks segments, each of which is a marker, its size and its content, up to the pixels.
func exifOfJPEG(segments []byte) []byte {
	const startOfScan = 0xda
	for len(segments) >= 4 && segments[0] == 0xff && segments[1] != startOfScan {
		end := 2 + int(binary.BigEndian.Uint16(segments[2:]))
		if end < 4 || end > len(segments) {
			break
		}
		if content := segments[4:end]; bytes.HasPrefix(content, []byte(exifPrefix)) {
			return content
		}
		segments = segments[end:]
	}
	return nil
}
