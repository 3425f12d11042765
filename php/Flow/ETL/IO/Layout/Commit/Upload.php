<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Closure;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\ETL\IO\Text\Compression;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\WrapperStore;

/**
 * Takes finished files to a destination that wants them compressed, or that is not a local directory. Each goes in one
 * pass, because an archive or an object in a store cannot be added to.
 *
 * @internal
 */
final class Upload
{
    public function __construct(
        private readonly StagedWrite $write,
        private readonly ?Compression $compression,
        private readonly Progress $progress,
    ) {}

    /** @return ?Publisher for the commit; null if the files have gone to a stream */
    public function run(): ?Publisher
    {
        $stream = $this->write->stream;

        if ($stream !== null) {
            foreach ($this->write->files() as $file) {
                $this->copy($file->path, $stream->write(...));
            }

            $stream->finish();

            return null;
        }

        $store = $this->write->store;

        if ($store instanceof ObjectStore) {
            $this->packLocally();

            return new Publisher($store);
        }

        $publisher = match (true) {
            $store instanceof Disk || $this->write->files() === [] => new Publisher($store),
            $store instanceof WrapperStore => $this->probe($store),
            default => new Publisher($store, hasDirectories: false, upload: $this->send(...)),
        };

        if ($publisher->upload === null && ($this->compression !== null || !$store instanceof Disk)) {
            foreach ($this->write->takeFiles() as $number => $file) {
                // An object store takes the Content-Type from the extension, and keeps it through a rename.
                $path = "{$this->write->area()->directory}/upload-{$number}{$this->write->destination->extension}";
                $this->send($file->path, $store->write($path));
                $this->write->add(new StagedFile($path, $file->partition, $file->part));
            }
        }

        return $publisher;
    }

    /** @param Closure(string): mixed $write */
    private function copy(string $path, Closure $write): void
    {
        $blocks = (new Endpoint($path))->blocks();

        foreach ($this->compression?->pack($blocks, $this->write->resources->threads) ?? $blocks as $block) {
            $write($block);
            $this->progress->tick();
        }
    }

    /** The commit to an object store uploads all files at once. */
    private function packLocally(): void
    {
        foreach ($this->compression === null ? [] : $this->write->takeFiles() as $file) {
            $this->send($file->path, $this->write->local->write("{$file->path}.packed"));
            $this->write->add(new StagedFile("{$file->path}.packed", $file->partition, $file->part));
        }
    }

    private function send(string $file, DestinationStream $destination): void
    {
        $this->copy($file, $destination->append(...));
        $destination->close();
        $this->write->local->remove($file);
    }

    /**
     * Finds out how a stream wrapper can publish. An object store is never asked for a directory: the AWS SDK would
     * make a public object of it, which most buckets refuse.
     */
    private function probe(WrapperStore $store): Publisher
    {
        $prefix = StagingArea::prefix($this->write->destination, $store);
        $inPlace = new Publisher($store, hasDirectories: false, upload: $this->send(...), canRename: false);

        // Only an object store lists a directory that is not there.
        if (!$store->canList($prefix->directory)) {
            try {
                $this->write->area();

                return new Publisher($store);
            } catch (WriteException) {
                return $inPlace;
            }
        }

        $this->write->stageIn($prefix);
        $store->write("{$prefix->directory}/probe")->append("\n")->close();

        try {
            $store->move("{$prefix->directory}/probe", "{$prefix->directory}/renamed");

            return new Publisher($store, hasDirectories: false);
        } catch (RuntimeException) {
            return $inPlace;
        }
    }
}
