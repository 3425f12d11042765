<?php

declare(strict_types=1);

namespace Flow\Filesystem\Operations;

use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\FilesystemTable;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\Attributes;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Stores;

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

        if ($from->protocol() === $to->protocol()) {
            return $source->mv($from, $to);
        }

        [$store, $old] = Stores::locate($source, $from);
        [$other, $new] = Stores::locate($this->table->for($to), $to);

        // Two protocols can lead to one file, and removing the original would then remove the copy.
        if (
            $store instanceof Disk
            && $other instanceof Disk
            && Attributes::isSameFile($old->location(), $new->location())
            || $store instanceof ObjectStore
            && $other instanceof ObjectStore
            && $store->place($old->location()) === $other->place($new->location())
        ) {
            throw RuntimeException::cannot('move', $from->uri(), "it is the same file as {$to->uri()}");
        }

        return (new Copy($this->table, $this->options))->execute($from, $to) && $source->rm($from, false);
    }
}
