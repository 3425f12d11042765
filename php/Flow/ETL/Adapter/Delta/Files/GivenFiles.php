<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Files;

use Flow\ETL\Adapter\Delta\Protocol\DataFile;
use Flow\ETL\Adapter\Delta\Protocol\Metadata;
use Flow\Filesystem\Path;

/**
 * Reads some files of a table, or files that are about to join it.
 *
 * @internal
 */
final class GivenFiles extends TableScan
{
    /** The column that traced() adds. */
    public const FILE = '<data file>';

    /** @param list<DataFile> $given */
    public function __construct(
        Folder $folder,
        private readonly Metadata $table,
        private readonly array $given,
    ) {
        parent::__construct($folder);
    }

    /** A copy whose rows say which file they are in. */
    public function traced(): self
    {
        $copy = clone $this;
        $copy->uriColumn = self::FILE;

        return $copy;
    }

    /** What that column holds for a file. */
    public function traceOf(DataFile $file): string
    {
        return Path::from($this->folder->path($this->folder->resolve($file->uri)))->uri();
    }

    protected function dataFiles(): array
    {
        return $this->given;
    }

    protected function table(): Metadata
    {
        return $this->table;
    }
}
