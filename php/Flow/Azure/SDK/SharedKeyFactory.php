<?php

declare(strict_types=1);

namespace Flow\Azure\SDK;

use SensitiveParameter;
use SensitiveParameterValue;

/** The key of an Azure storage account. */
final readonly class SharedKeyFactory
{
    /** @internal */
    public SensitiveParameterValue $key;

    public function __construct(
        public string $account,
        #[SensitiveParameter]
        string $key,
    ) {
        $this->key = new SensitiveParameterValue($key);
    }
}
