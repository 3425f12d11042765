<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Loader;

use Flow\ETL\IO\Format\NameGuard;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;

/** Writes files that are each one JSON array of objects. */
final class JsonLoader extends RecordLoader
{
    private bool $putRowsInNewLines = false;

    /** @param string|Path|resource $path */
    public function __construct(mixed $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        parent::__construct($path, $filesystem);
        NameGuard::check($this->path, 'a JSON array', 'json');
    }

    public function withRowsInNewLines(bool $putRowsInNewLines): self
    {
        $this->putRowsInNewLines = $putRowsInNewLines;

        return $this;
    }

    protected function encoder(Schema $body): ArrayEncoder
    {
        return $this->framing();
    }

    protected function framing(): ArrayEncoder
    {
        return new ArrayEncoder(new RecordEncoder($this->options()), $this->putRowsInNewLines ? "\n" : '');
    }
}
