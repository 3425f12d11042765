<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Values\Column\Extension;
use Flow\Native\Sheet;

/** @internal Workbooks are read and written by the extension, on every backend. */
final class Support
{
    /** @param string $user what needs it, as the subject of a sentence */
    public static function require(string $user): void
    {
        Extension::require($user);

        if (!class_exists(Sheet::class, false)) {
            throw new RuntimeException(
                "{$user} needs the feature \"excel\", but the flow_php extension was built without it. Build it again with its default features.",
            );
        }
    }
}
