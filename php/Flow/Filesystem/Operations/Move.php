<?php

declare(strict_types=1);

namespace Flow\Filesystem\Operations;

use Flow\Filesystem\FilesystemTable;
use Flow\Filesystem\Path;

/** Moves a file. Between two protocols it copies the file, and then removes it. */
final readonly class Move
{
    public function __construct(
        private FilesystemTable $table,
        private OperationOptions $options = new OperationOptions(),
    ) {}

    public function execute(Path $from, Path $to): bool
    {
        $source = $this->table->for($from);

        return $from->protocol() === $to->protocol()
            ? $source->mv($from, $to)
            : (new Copy($this->table, $this->options))->execute($from, $to) && $source->rm($from, false);
    }
}
