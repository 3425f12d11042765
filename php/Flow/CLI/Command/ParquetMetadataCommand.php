<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Files\ParquetLayout;

/** @internal */
final class ParquetMetadataCommand extends Command
{
    public function __construct()
    {
        parent::__construct(
            ['parquet:read:metadata'],
            'Prints how a Parquet file is laid out',
            ['file' => 'One file, or - for standard input'],
            [
                Options::switch('columns', 'Adds the stored type of each column'),
                Options::switch('row-groups', 'Adds the size of each row group'),
                Options::switch(
                    'column-chunks',
                    'Adds the compression, encodings and size of each column in each row group',
                ),
                Options::switch('statistics', 'Adds their bounds, as stored, and their nulls'),
                Options::switch('page-headers', 'Adds each page'),
            ],
        );
    }

    protected function perform(Options $options, Terminal $terminal): ExitCode
    {
        $layout = ParquetLayout::of($this->input($options, 'file'), $options->isOn('page-headers'));

        foreach (ParquetLayout::HEADINGS as $name => $headings) {
            if ($name === 'file' || $options->isOn($name)) {
                $terminal->show(ucfirst(strtr($name, '-', ' ')) . "\n");
                $terminal->table($headings, $layout->tables[$name] ?? []);
            }
        }

        return ExitCode::Success;
    }
}
