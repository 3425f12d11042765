<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Loader;

use Flow\ETL\IO\Loader\FileWriter;
use Flow\ETL\Values\Rows;
use UnexpectedValueException;

/**
 * Counts the rows as they come, before they are parted among files, to name one that the encoding cannot hold.
 *
 * @internal
 */
final class TranscodedWriter implements FileWriter
{
    private int $rowsWritten = 0;

    public function __construct(
        private readonly FileWriter $files,
        private readonly Transcoder $transcoder,
        private readonly string $uri,
    ) {}

    public function abort(): void
    {
        $this->files->abort();
    }

    public function finish(): void
    {
        $this->files->finish();
    }

    public function write(Rows $rows): void
    {
        try {
            $this->files->write($rows);
        } catch (UnexpectedValueException) {
            throw $this->transcoder->refusal($rows, $this->rowsWritten, $this->uri);
        }

        $this->rowsWritten += $rows->count();
    }
}
