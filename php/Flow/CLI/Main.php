<?php

declare(strict_types=1);

namespace Flow\CLI;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Failure;
use Flow\CLI\Console\Package;
use Symfony\Component\Console\Application as SymfonyApplication;
use Throwable;

/**
 * `bin/flow`. It loads without symfony/console, so that it can name that package.
 *
 * @internal
 */
final class Main
{
    /** @param list<string> $arguments */
    public static function run(array $arguments): int
    {
        // PHP's own warnings must not end up among the rows.
        if (filter_var(ini_get('display_errors'), FILTER_VALIDATE_BOOL) || ini_get('display_errors') === 'stdout') {
            // @mago-expect lint:no-ini-set
            ini_set('display_errors', 'stderr');
        }

        try {
            Package::require(SymfonyApplication::class, 'symfony/console', 'Symfony/Component/Console');

            return (new Application($arguments))->start();
        } catch (Throwable $failure) {
            $code = Failure::exitCode($failure);

            if ($code !== ExitCode::ClosedPipe) {
                fwrite(STDERR, 'flow: ' . Failure::message($failure) . "\n");
            }

            return $code->value;
        }
    }
}
