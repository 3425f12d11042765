<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Loader;

use Flow\ETL\Foundation\Progress;

/** Writes files that are each one JSON array of objects. */
final class JsonLoader extends RecordLoader
{
    private bool $putRowsInNewLines = false;

    public function withRowsInNewLines(bool $putRowsInNewLines): self
    {
        $this->putRowsInNewLines = $putRowsInNewLines;

        return $this;
    }

    /** No rows make no file, but whoever reads a stream still expects a document. */
    public function closure(Progress $progress = new Progress()): void
    {
        try {
            if ($this->rowsLoaded === 0) {
                $this->staging()->stream?->write($this->encoder()->header() . $this->encoder()->footer());
            }

            parent::closure($progress);
        } finally {
            $this->discard();
        }
    }

    protected function encoder(): ArrayEncoder
    {
        return new ArrayEncoder(new RecordEncoder($this->options()), $this->putRowsInNewLines ? "\n" : '');
    }
}
