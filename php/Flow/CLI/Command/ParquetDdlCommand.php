<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Files\ParquetLayout;

/** @internal */
final class ParquetDdlCommand extends Command
{
    public function __construct()
    {
        parent::__construct(['parquet:read:ddl'], 'Prints the schema of a Parquet file as it is stored', [
            'file' => 'One file, or - for standard input',
        ]);
    }

    protected function perform(Options $options, Terminal $terminal): ExitCode
    {
        $terminal->show(ParquetLayout::of($this->input($options, 'file'))->ddl);

        return ExitCode::Success;
    }
}
