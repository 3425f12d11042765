<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Commit;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Loader\StagedFile;
use Flow\ETL\IO\Loader\StagedWrite;
use Flow\ETL\IO\Stream\Compression;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\ETL\IO\Stream\Output;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Local\NativeLocalFilesystem;

/**
 * Takes finished files to a destination that wants them compressed, or that is not a local directory. Each goes in one
 * pass, because an archive or an object in a store cannot be added to.
 *
 * @internal
 */
final class Delivery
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
                $this->copy($file->path, $stream);
            }

            $stream->finish();

            return null;
        }

        $publisher = $this->write->isRemote() && $this->write->files() !== []
            ? $this->probe()
            : new Publisher($this->write->filesystem);

        if ($publisher->canRename && ($this->compression !== null || $this->write->isRemote())) {
            foreach ($this->write->takeFiles() as $number => $file) {
                // An object store takes the Content-Type from the extension, and keeps it through a rename.
                $path = "{$this->write->area()->directory}/delivered-{$number}{$this->write->destination->extension}";
                $this->move($file->path, $path);
                $this->write->add(new StagedFile($path, $file->partition, $file->part));
            }
        }

        return $publisher;
    }

    private function copy(string $path, Output $output): void
    {
        $blocks = (new Endpoint($path))->blocks();

        foreach ($this->compression?->pack($blocks) ?? $blocks as $block) {
            $output->write($block);
            $this->progress->tick();
        }
    }

    private function move(string $from, string $to): void
    {
        $output = new Output(null, $to);
        $this->copy($from, $output);
        $output->finish();
        $this->write->filesystem->remove($from);
    }

    /**
     * Finds out how a stream wrapper can publish. An object store is never asked for a directory: the AWS SDK would
     * make a public object of it, which most buckets refuse.
     */
    private function probe(): Publisher
    {
        $filesystem = $this->write->filesystem;
        $prefix = StagingArea::prefix($this->write->destination, $filesystem);
        $inPlace = new Publisher($filesystem, hasDirectories: false, upload: $this->move(...));

        // Only an object store lists a directory that is not there.
        if (!(new NativeLocalFilesystem())->canList($prefix->directory)) {
            try {
                $this->write->area();

                return new Publisher($filesystem);
            } catch (WriteException) {
                return $inPlace;
            }
        }

        $this->write->stageIn($prefix);
        $output = new Output(null, "{$prefix->directory}/probe");
        $output->write("\n");
        $output->finish();

        try {
            $filesystem->move("{$prefix->directory}/probe", "{$prefix->directory}/renamed");

            return new Publisher($filesystem, hasDirectories: false);
        } catch (RuntimeException) {
            return $inPlace;
        }
    }
}
