<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Loader;

/** Writes files that are each one JSON array of objects. */
final class JsonLoader extends RecordLoader
{
    private bool $putRowsInNewLines = false;

    public function withRowsInNewLines(bool $putRowsInNewLines): self
    {
        $this->putRowsInNewLines = $putRowsInNewLines;

        return $this;
    }

    protected function encoder(): ArrayEncoder
    {
        return new ArrayEncoder(new RecordEncoder($this->options()), $this->putRowsInNewLines ? "\n" : '');
    }
}
