<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Files\Readers;
use Flow\CLI\Views\SchemaView;

/** @internal */
final class SchemaCommand extends Command
{
    public function __construct()
    {
        parent::__construct(
            ['file:schema', 'schema'],
            'Prints the columns of a file and their types, by default as JSON',
            ['input-file' => self::INPUT],
            [...SchemaView::options(), ...Readers::options()],
        );
    }

    protected function perform(Options $options, Terminal $terminal): ExitCode
    {
        SchemaView::show($this->read($options, $this->input($options, 'input-file'))->schema(), $options, $terminal);

        return ExitCode::Success;
    }
}
