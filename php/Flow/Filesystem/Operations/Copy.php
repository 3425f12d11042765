<?php

declare(strict_types=1);

namespace Flow\Filesystem\Operations;

use Closure;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\FilesystemTable;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Address;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Ownership;
use Flow\Filesystem\Store\Stores;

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
            $this->copy($from, static fn(): DestinationStream => $filesystem->create($to));

            return true;
        }

        [$store, $old] = Stores::locate($filesystem, $to);

        if ($store instanceof ObjectStore) {
            $this->copy($from, static fn(): DestinationStream => $filesystem->writeTo($to));

            return true;
        }

        // This also keeps a file that is copied onto itself, under whatever name.
        $hidden = $to->parentDirectory()->suffix(".{$to->basename()}")->randomize();
        $new = Stores::locate($filesystem, $hidden)[1]->location();
        $isMoved = false;

        try {
            $this->copy($from, static function () use ($filesystem, $hidden, $store, $old, $new): DestinationStream {
                $stream = $filesystem->writeTo($hidden);

                // Before the first byte, so that a private file is never open to others.
                if ($store instanceof Disk) {
                    Ownership::inherit($new, from: $old->location());
                }

                return $stream;
            });

            if ($store instanceof Disk) {
                $store->sync([$new]);
            }

            return $isMoved = $filesystem->mv($hidden, $to);
        } finally {
            if (!$isMoved) {
                $filesystem->rm($hidden);
            }
        }
    }

    /** @param Closure(): DestinationStream $open */
    private function copy(Path $from, Closure $open): void
    {
        $source = $this->table->for($from)->readFrom($from);

        try {
            [$size, $copied, $destination] = [$source->size(), 0, $open()];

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
