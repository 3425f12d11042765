<?php

declare(strict_types=1);

namespace Flow\Filesystem\Operations;

use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\FilesystemTable;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Address;

/** Copies a file, within a filesystem or between two. */
final readonly class Copy
{
    public function __construct(
        private FilesystemTable $table,
        private OperationOptions $options = new OperationOptions(),
    ) {}

    /** Replaces any file at the destination, once the copy is whole. */
    public function execute(Path $from, Path $to): bool
    {
        $filesystem = $this->table->for($to);

        if ($filesystem->status($to) === null) {
            $this->copy($from, $to);

            return true;
        }

        // This also keeps a file that is copied onto itself, under whatever name.
        $hidden = $to->parentDirectory()->suffix(".{$to->basename()}")->randomize();
        $this->copy($from, $hidden);
        $isMoved = false;

        try {
            return $isMoved = $filesystem->mv($hidden, $to);
        } finally {
            if (!$isMoved) {
                $filesystem->rm($hidden);
            }
        }
    }

    private function copy(Path $from, Path $to): void
    {
        $source = $this->table->for($from)->readFrom($from);

        try {
            [$size, $copied, $destination] = [$source->size(), 0, $this->table->for($to)->create($to)];

            foreach ($source->iterate($this->options->chunkSize) as $chunk) {
                $destination->append($chunk);
                $copied += strlen($chunk);
            }

            if ($copied < (int) $size) {
                throw RuntimeException::cannot(
                    'copy',
                    Address::shown($from->uri()),
                    "it ends after {$copied} of its {$size} bytes",
                );
            }

            $destination->close();
        } finally {
            $source->close();
        }
    }
}
