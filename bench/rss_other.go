//go:build !darwin

package bench

const rssUnit = 1 << 10
