<?php

declare(strict_types=1);

namespace Flow\Filesystem\Exception;

/** @internal Nothing that is installed can reach an object store. */
final class MissingStoreException extends InvalidArgumentException
{
    public function __construct(string $protocol)
    {
        $remedy = extension_loaded('flow_php')
            ? 'a flow_php extension that is built with the feature object-stores.'
            : 'the flow_php extension. Install it with vendor/bin/flow-native install.';

        parent::__construct(
            "A path in {$protocol}:// needs {$remedy} Or register a stream wrapper for {$protocol}://, such as that "
            . 'of aws/aws-sdk-php for S3.',
        );
    }
}
