<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Commit;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Loader\StagedFile;
use Flow\ETL\IO\Loader\StagedWrite;
use Flow\ETL\IO\Stream\Compression;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\ETL\IO\Stream\Output;
use Flow\Filesystem\Exception\RuntimeException;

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

    /** @return bool whether the files now wait in the staging area for the commit, rather than being in place */
    public function run(SaveMode $mode): bool
    {
        $stream = $this->write->stream;

        if ($stream !== null) {
            foreach ($this->write->files() as $file) {
                $this->copy($file->path, $stream);
            }

            $stream->finish();

            return false;
        }

        if ($this->write->isRemote() && $this->write->files() !== [] && !$this->canStage()) {
            $this->uploadInPlace($mode);

            return false;
        }

        foreach ($this->write->takeFiles() as $number => $file) {
            $path = "{$this->write->area()->directory}/delivered-{$number}";
            $this->move($file->path, $path);
            $this->write->add(new StagedFile($path, $file->partition, $file->part));
        }

        return true;
    }

    private function canStage(): bool
    {
        try {
            $this->write->area();

            return true;
        } catch (WriteException) {
            return false;
        }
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

    /** @return list<string> the files of a partition that the wrapper can tell of */
    private function oldFiles(StagedPartition $partition): array
    {
        $filesystem = $this->write->filesystem;
        $named = array_filter(
            array_map($partition->target->path(...), array_keys($partition->files)),
            // PHP's compressing wrappers cannot tell whether the file beneath them exists.
            static fn(string $path): bool => $filesystem->exists((string) preg_replace(
                '~^compress\.\w+://~',
                '',
                $path,
            )),
        );

        try {
            return [...$named, ...(new Survey($filesystem))->replaceable($partition->target, keepOtherFiles: true)];
        } catch (RuntimeException) {
            return array_values($named);
        }
    }

    /** For a wrapper without directories, where nothing can be staged. */
    private function uploadInPlace(SaveMode $mode): void
    {
        $partitions = StagedPartition::allOf($this->write);
        $old = $mode === SaveMode::Append ? [] : array_filter(array_map($this->oldFiles(...), $partitions));
        $run = $mode === SaveMode::Append ? bin2hex(random_bytes(8)) : null;

        if ($old !== [] && $mode === SaveMode::ExceptionIfExists) {
            throw WriteException::alreadyExists(array_merge(...$old)[0]);
        }

        $written = [];

        foreach ($mode === SaveMode::Ignore ? array_diff_key($partitions, $old) : $partitions as $partition) {
            foreach ($partition->files as $part => $file) {
                $path = $partition->target->path($part, $run);
                $written[] = $path;
                $this->move($file, $path);
            }
        }

        foreach ($mode === SaveMode::Overwrite ? array_diff(array_merge(...$old), $written) : [] as $stale) {
            $this->write->filesystem->remove($stale);
        }
    }
}
