mod mock;
mod remote;
mod served;
