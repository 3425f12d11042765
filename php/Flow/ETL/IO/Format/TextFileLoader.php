<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\IO\Loader\FileWriter;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;

/**
 * What the writers of text formats share. A format gives an encoder, whose text goes to files, archives and streams.
 *
 * @internal
 */
abstract class TextFileLoader extends FileLoader
{
    /** @param Schema $body the columns that go into the files */
    abstract protected function encoder(Schema $body): TextEncoder;

    protected function writer(WriteLayout $layout, StagedWrite $staging, Backend $backend): FileWriter
    {
        return new TextFileWriter($this->encoder($layout->body), $layout, $staging);
    }

    final protected function writesText(): bool
    {
        return true;
    }
}
