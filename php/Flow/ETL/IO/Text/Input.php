<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Text;

/**
 * The text of one file or stream, unpacked and decoded. Offsets count bytes of that text.
 *
 * @internal
 */
interface Input
{
    /** How far into the stored bytes reading has come. */
    public function bytesRead(): int;

    /** Frees the handle and the buffers, if a later read can get them back. */
    public function close(): void;

    /** Whether the text is a local file's bytes as they are, so that the engine can open it by path. */
    public function isPlainFile(): bool;

    /** The line of an offset that is not released, from 1. Quickest when offsets come in ascending order. */
    public function lineAt(int $offset): int;

    /** Fewer bytes than asked for mean the end. */
    public function read(int $length, int $offset): string;

    /**
     * Says that the run needs nothing before this offset again. A stream keeps all that is not released, so the pass
     * that makes rows must call this as it goes, and the passes that only look ahead must not.
     */
    public function release(int $offset): void;

    /** PHP_INT_MAX where only reading to the end could tell. */
    public function size(): int;

    /** @return ?array<string, mixed> by which the engine knows a plain file to be the one that is read here */
    public function version(): ?array;
}
