// Package walk lists a project's files as git would, without running git.
package walk
