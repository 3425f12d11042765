<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native;

use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Foundation\Exception\MemoryBudgetException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Exception\WriteException;

/**
 * The exceptions for the native engine's own errors.
 *
 * @internal
 */
final class Failures
{
    /** @param array<string, mixed> $error */
    public static function of(array $error): RuntimeException
    {
        $message = (string) ($error['message'] ?? '');

        return match ($error['kind']) {
            'io' => new RuntimeException($message),
            'bad_file' => new InvalidFileFormatException($message),
            'inferred_schema' => new InferredSchemaException($message),
            'write' => WriteException::failed((string) $error['destination'], new RuntimeException($message)),
            'memory' => MemoryBudgetException::cannotFit((string) $error['what'], (int) $error['limit']),
            default => new RuntimeException(
                "The native engine failed: {$message}. This is a bug in Flow Native; please report it. "
                . 'Until it is fixed, config_builder()->backend(new PhpBackend()) avoids the engine.',
            ),
        };
    }
}
