<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Files\Readers;

/** @internal */
final class CountCommand extends Command
{
    public function __construct()
    {
        parent::__construct(
            ['file:rows:count', 'count'],
            'Prints the number of rows',
            ['input-file' => self::INPUT],
            Readers::options(),
        );
    }

    protected function perform(Options $options, Terminal $terminal): ExitCode
    {
        $terminal->show(
            self::watched($this->read($options, $this->input($options, 'input-file')), $terminal)->count() . "\n",
        );

        return ExitCode::Success;
    }
}
