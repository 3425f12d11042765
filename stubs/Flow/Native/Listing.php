<?php

declare(strict_types=1);

namespace Flow\Native;

/** The files of a pattern, a directory or a file's name on the local disk, in the order that the library reads them. */
class Listing
{
    /**
     * A directory stands for the files below it that have one of the `extensions`, or none and start with the `signature`.
     *
     * @param ?array{extensions?: ?list<string>, signature?: ?string, threads?: int} $options
     */
    public function __construct(string $pattern, ?array $options = null) {}

    /**
     * Walks the tree anew, and enters no directory that has another value for one of the columns given.
     *
     * @param ?array<array-key, string|int|null|list<string|int|null>> $partitions the values wanted, by column
     *
     * @return array<string, array<array-key, ?string>> the partition values of each file, by its path
     */
    public function files(?array $partitions = null): array {}

    /** @internal The directory that a walk starts from. */
    public function root(): string {}

    /** @internal Starts a walk by levels, with the root as the first. */
    public function start(): void {}

    /**
     * @internal
     *
     * @return list<string> the directories to enter next
     */
    public function level(): array {}

    /**
     * @internal
     *
     * @param list<string> $columns
     *
     * @return array<string, array<array-key, ?string>> the level's first directory with each set of values for them
     */
    public function distinct(array $columns): array {}

    /**
     * @internal Prunes the level to what has the same values for these columns as one of these directories.
     *
     * @param list<string> $columns
     * @param list<string> $directories
     */
    public function keep(array $columns, array $directories): void {}

    /**
     * @internal Reads directories anew. Walks go by what was read last.
     *
     * @param list<string> $directories
     *
     * @return list<array{list<string>, list<string>}|string> the files and directories in each, or why it is unreadable
     */
    public function read(array $directories): array {}

    /** @internal Goes on to what matches in the level's directories, and tells whether there is another level. */
    public function descend(): bool {}

    /**
     * @internal
     *
     * @return array<string, array<array-key, ?string>> as files() has them
     */
    public function found(): array {}
}
